export const findingCauses = {
  failed_check: '有检查未通过',
  protected_path: '受保护的文件被修改',
  test_deleted: '测试文件被删除或重命名',
  read_only_changed: '只读尝试改动了文件',
  old_tests_fail: '原有的测试在新代码上未通过',
  tests_missing: '之前会运行的测试现在缺失或被跳过',
  test_aware_code: '测试之外的代码涉及测试运行器',
};
